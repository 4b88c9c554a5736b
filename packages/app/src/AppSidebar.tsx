import {
  Sidebar,
  SidebarDivider,
  SidebarGroup,
  SidebarItem,
  SidebarSpace,
} from '@backstage/core-components';
import type { NavContentComponentProps } from '@backstage/plugin-app-react';
import { NotificationsSidebarItem } from '@backstage/plugin-notifications';
import MenuIcon from '@material-ui/icons/Menu';
import SettingsIcon from '@material-ui/icons/Settings';
import { Brand } from './Brand';

export function AppSidebar({
  navItems,
}: NavContentComponentProps): JSX.Element {
  const items = navItems.withComponent(({ icon, href, title }) => (
    <SidebarItem icon={() => icon} to={href} text={title} />
  ));
  // Taken first, so that it is not among the rest.
  const settings = items.take('page:user-settings');
  // Its own item, which has the unread count, stands in for it.
  items.take('page:notifications');
  return (
    <Sidebar>
      <Brand />
      <SidebarDivider />
      <SidebarGroup label="Menu" icon={<MenuIcon />}>
        {items.rest({ sortBy: 'title' })}
        <NotificationsSidebarItem
          titleCounterEnabled={false}
          snackbarEnabled={false}
        />
      </SidebarGroup>
      <SidebarSpace />
      <SidebarDivider />
      <SidebarGroup label="Settings" icon={<SettingsIcon />} to="/settings">
        {settings}
      </SidebarGroup>
    </Sidebar>
  );
}
